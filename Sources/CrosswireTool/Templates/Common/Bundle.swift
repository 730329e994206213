import Foundation

/// `Bundle.module` is internal, so other modules reach this one's resources here.
public enum MODULEBundle {
  public static var bundle: Bundle { .module }
}
