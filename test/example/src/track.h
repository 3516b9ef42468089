#pragma once
#include <vector>

class Track {
public:
  Track();
  virtual ~Track() = default;
  virtual int channels() const { return 1; }
  void reset();

  std::vector<float> buffer;
};

class StereoTrack : public Track {
public:
  int channels() const override { return 2; }
};

struct Fader {
  virtual ~Fader() = default;
  float gain = 1;
};

void copyFader(Fader &to, const Fader &from);
