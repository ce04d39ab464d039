// The host's own code is not instrumented, so page faults show where it touches memory that is not
// its to touch.
#pragma once

namespace ascsim {

// From now on such a fault goes to Device::OnHostFault, and any other to the handler that was
// there.
void CatchHostFaults();

}  // namespace ascsim
