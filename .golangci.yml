version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocognit, gocritic, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    gocognit:
      min-complexity: 30
    depguard:
      rules:
        compute:
          files: ["**/compute/**", "!$test", "!**/compute/kernel/gen/**"]
          deny:
            - {pkg: clutterlab/model, desc: "imports run tui → model → compute"}
            - {pkg: clutterlab/tui, desc: "imports run tui → model → compute"}
            - {pkg: clutterlab/assets, desc: compute is given its data}
            - {pkg: os, desc: compute does no I/O}
            - {pkg: charm.land, desc: compute knows no terminal}
        model:
          files: ["**/model/**"]
          deny:
            - {pkg: clutterlab/tui, desc: "imports run tui → model → compute"}
            - {pkg: charm.land, desc: model knows no terminal}
        assets:
          files: ["**/assets/**"]
          deny:
            - {pkg: clutterlab/, desc: assets is a leaf}
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo's instructions are meant to read as assembly.
      - {path: compute/kernel/gen/, linters: [revive], text: dot-imports}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [clutterlab]
