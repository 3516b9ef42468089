#include "track.h"
#include <cstring>

void Track::reset() { buffer.assign(8 * channels(), 0.5F); }

Track::Track() { reset(); }

void copyFader(Fader &to, const Fader &from) {
  std::memcpy((void *)&to, (const void *)&from, sizeof(Fader));
}
