version: 1
builder:
  configs:
    - documentation_targets:
        - Crosswire
        - CrosswireTesting
        - CrosswireSwiftUI
        - CrosswireSystem
        - CrosswireEvents
        - CrosswireFactory
        - CrosswireFactoryTesting
