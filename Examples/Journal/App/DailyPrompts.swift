import Entries
import Foundation

struct DailyPrompts: Prompts {
  var today: String {
    Calendar.current.isDateInWeekend(Date()) ? "Where did you go?" : "What did you learn?"
  }
}
