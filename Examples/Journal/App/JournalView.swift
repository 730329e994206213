import Crosswire
import Entries
import SwiftUI
import Timeline

struct JournalView: View {
  @Injected private var prompts: any Prompts
  @State private var timeline = TimelineModel()
  @State private var draft = ""

  var body: some View {
    List {
      TextField(prompts.today, text: $draft).onSubmit {
        timeline.add(draft)
        draft = ""
      }
      ForEach(timeline.entries) { Text($0.text) }
    }
  }
}
