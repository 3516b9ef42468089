// What cached facts rest on, and whether the file system still agrees.

#ifndef VTIDY_FACTS_INPUTS_H
#define VTIDY_FACTS_INPUTS_H

#include "facts/Basics.h"

namespace vtidy {

/// One thing that was learnt from the file system.
struct Input {
  enum class Kind : uint8_t {
    /// A lookup failed. A file here could shadow the header that was found.
    Absence,
    Presence,
    Contents,
    /// The folders in a folder, and the files that are C++ by their name.
    Listing,
    /// The same, with the files whose text holds C++ or a base clause.
    TextListing,
    /// The file holds neither, whatever else it says.
    Inert,
    Last
  };

  /// In stored form, but with links not resolved: a link may be redirected.
  std::string Path;
  Kind What = Kind::Absence;
  Id Digest = Id::None;
  /// While this matches stampOf(), the digest need not be computed again.
  Id Stamp = Id::None;
  /// For contents, where `Path` led, if that is elsewhere. Facts name that
  /// file.
  std::string Target;
  /// For contents, see asksForCallersLine().
  bool AsksForLine = false;

  /// Names the observation, whenever it was made.
  Id key() const;
  VTIDY_FIELDS(Path, What, Digest, Stamp, Target, AsksForLine)
};

/// Whether the text has a way to learn the line of a call in any other file.
bool asksForCallersLine(llvm::StringRef Text);

/// A hash of a file's size, identity and times. None if it is missing, or
/// changed so recently that a further change could leave the times alone.
Id stampOf(llvm::StringRef Path);

/// The sorted names that a kind of listing holds, those of folders with a
/// closing slash. Hidden entries and links to folders are left out.
std::vector<std::string> listFolder(llvm::StringRef Folder,
                                    Input::Kind What = Input::Kind::Listing);

/// The observation of what a folder holds now.
Input observeListing(llvm::StringRef Folder, Input::Kind What,
                     llvm::StringRef Root);
/// See Input::Target.
std::string targetOf(llvm::StringRef Path, llvm::StringRef Root);
/// Whether the file can be read, and nothing in it can derive from a class.
bool isInert(llvm::StringRef Path);

/// Whether the observation still holds. Renews its stamp if so.
bool confirm(Input &Observed, llvm::StringRef Root);

} // namespace vtidy

#endif
