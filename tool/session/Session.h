// A session leads from a command line to the findings that the user asked for.
// It is a row of stages, each a function from data to data in a file of its
// own, and a subcommand calls as many of them as it needs:
//
//   Options --openWorkspace--> Workspace --scanProject--> ScannedProject
//           --mergeFacts--> Program --selectFindings--> Selection
//
// Without its error handling, `vtidy check` is:
//
//   Workspace W = openWorkspace(Given, Given.Operands);
//   ScannedProject Scanned = scanProject(W);
//   Selection Found =
//       selectFindings(W, Given, mergeFacts(W, Scanned, Scanned.State), {});
//
// Each result may refer to those before it, so they must outlive it.

#ifndef VTIDY_SESSION_SESSION_H
#define VTIDY_SESSION_SESSION_H

#include "Messages.h"
#include "session/Merge.h"
#include "session/Scan.h"
#include "session/Selection.h"
#include "session/Workspace.h"

#endif
