#pragma once
#include "studio/plugin.h"
#include <vector>

class Effect : public Plugin {
public:
  static const char *category() { return "effect"; }
  virtual void bypass(bool on) { bypassed = on; }

protected:
  bool bypassed = false;
};

class Echo : public Effect {
public:
  static const char *category() { return "delay"; }
  float process(float sample) override;

private:
  std::vector<float> line = std::vector<float>(4);
  unsigned at = 0;
};
