#include "effects.h"
#include "track.h"
#include <cstdio>

static float mix(const Track &track, Echo &echo) {
  float sum = 0;
  for (float sample : track.buffer)
    sum += echo.process(sample);
  return sum;
}

int main() {
  Echo echo;
  echo.bypass(false);
  Fader master, saved;
  copyFader(saved, master);
  std::printf("%s: %g\n", Echo::category(), saved.gain * mix(StereoTrack(), echo));
}
