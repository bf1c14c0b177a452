# goreleaser release --snapshot --clean    builds everything into dist/
version: 2
project_name: clutterlab

before:
  hooks:
    - sh docs/scripts/extras.sh .release

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X clutterlab/tui/command.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs/*.md
      - docs/pictures/*
      - {src: .release/*, dst: extras, strip_parent: true}

nfpms:
  - formats: [deb]
    maintainer: The clutterlab authors
    description: A terminal workbench for target recognition in clutter
    license: MIT
    section: science
    contents:
      - {src: .release/clutterlab.1.gz, dst: /usr/share/man/man1/clutterlab.1.gz}
      - {src: .release/clutterlab.bash, dst: /usr/share/bash-completion/completions/clutterlab}
      - {src: .release/clutterlab.zsh, dst: /usr/share/zsh/vendor-completions/_clutterlab}
      - {src: .release/clutterlab.fish, dst: /usr/share/fish/vendor_completions.d/clutterlab.fish}
      - {src: LICENSE, dst: /usr/share/doc/clutterlab/copyright}
      - {src: docs/*.md, dst: /usr/share/doc/clutterlab/}

snapshot:
  version_template: "0.1.0-{{ .ShortCommit }}"

changelog:
  disable: true
