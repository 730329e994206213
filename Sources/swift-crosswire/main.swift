import Foundation

// The plugins compile this file and the library as one module.
#if SWIFT_PACKAGE
  import CrosswireTool
#endif

exit(runCommandLine(Array(CommandLine.arguments.dropFirst())))
