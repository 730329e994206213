import Foundation

/// `Bundle.module` is internal, so other modules reach this one's resources here.
public enum SharedModelsBundle {
  public static var bundle: Bundle { .module }
}
