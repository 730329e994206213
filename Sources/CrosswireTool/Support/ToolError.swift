/// Something that keeps the tool from doing its job. It ends in exit status 2.
struct ToolError: Error, CustomStringConvertible, Hashable {
  let description: String

  init(_ description: String) { self.description = description }
}
