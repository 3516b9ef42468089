#pragma once

// Outside developers derive from this, so vtidy leaves its methods virtual.
class Plugin {
public:
  virtual ~Plugin() = default;
  virtual float process(float sample) = 0;
  virtual int latency() const { return 0; }
};
