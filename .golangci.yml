version: "2"
run:
  build-tags: [accept]
linters:
  enable: [errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: ["(*os.File).Close"] # only read files are closed unchecked
    misspell:
      ignore-rules: [mosquitto]
    lll:
      line-length: 140
  exclusions:
    rules:
      - source: '`param:"' # a struct tag cannot be folded
        linters: [lll]
      - path: ros/internal/(cyclone|rcl)/|internal/testkit/emulator/chip.go # cgo's pointer checks expand to 0 == 0
        linters: [gocritic]
        text: dupSubExpr
      - path: msgs/\w+/distros.go # the package's comment is in its generated file
        linters: [revive]
        text: package-comments
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wend-robotics/wend]
