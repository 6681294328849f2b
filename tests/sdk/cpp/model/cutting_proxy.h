#pragma once

#include <memory>
#include <string>

namespace owlpost::test {

// Stands between clients and a server's TrackerService, on a free loopback port, and cuts their
// streams. It passes updates on a statement to a part. Thread-safe.
class CuttingProxy {
 public:
  explicit CuttingProxy(const std::string& server);
  ~CuttingProxy();

  const std::string& address() const;

  // Cuts each call one part later than the one before, and starts again from nothing whenever a new
  // resume token gets through. So every update is cut at every point.
  void CutEverywhere();
  int cuts() const;

  // While it is not, new calls are UNAVAILABLE.
  void SetOpen(bool open);

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace owlpost::test
