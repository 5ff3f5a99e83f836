#!/bin/sh
# Generates configure and Makefile.in. Needs Autoconf, Automake, Libtool and pkg-config.
set -eu
cd "$(dirname "$0")"
exec autoreconf --install "$@"
