#!/bin/sh
(IFS="|"; echo "editor|${PWD##*/}|$*") >> "$HOME/runs"

