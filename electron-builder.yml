appId: dev.sluice.ide
productName: Sluice
directories:
  output: release
  buildResources: build
extraMetadata:
  main: dist/desktop.js
  desktopName: sluice-ide.desktop
  # A deb must name a home page, and the project has none yet.
  homepage: https://example.com/sluice
files:
  - dist/**
  - "!dist/types"
  - samples/**
  - LICENSE
# Plain files, so that worker threads, the forked preview and late imports load as they do under Node.
# Previews run the app's binary as Node, so its runAsNode fuse must stay on.
asar: false
npmRebuild: false
publish: null
linux:
  target: [AppImage, deb]
  category: Development
  executableName: sluice-ide
  syncDesktopName: true
  maintainer: The Sluice authors
deb:
  # Debian has an unrelated package named sluice, whose higher version `apt upgrade` would install over this one.
  packageName: sluice-ide
appImage:
  # The default is --no-sandbox.
  executableArgs: []
# DuckDB and LZ4 are native modules, and npm installs only the host's. So each architecture is built on a host of its own.
artifactName: sluice-ide-${version}-${os}-${arch}.${ext}
mac:
  target: dmg
  category: public.app-category.developer-tools
  # Signed ad hoc: Apple silicon runs nothing unsigned.
  identity: "-"
  hardenedRuntime: false
win:
  target: nsis
