#include "effects.h"

float Echo::process(float sample) {
  if (bypassed)
    return sample;
  float &tap = line[at++ % line.size()];
  return tap = sample + tap / 2;
}
