#!/usr/bin/env pwsh
# Forwards its arguments to `cargo xtask`, from any folder: ./build.ps1 demo
$ErrorActionPreference = 'Stop'

if (-not (Get-Command cargo -ErrorAction SilentlyContinue)) {
    throw 'Ferrecs is built with Rust, and cargo is not on PATH. Install it from https://rustup.rs.'
}

Push-Location $PSScriptRoot
try {
    cargo xtask @args
    exit $LASTEXITCODE
}
finally {
    Pop-Location
}
