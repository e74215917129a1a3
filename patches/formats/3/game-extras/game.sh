#!/bin/sh
(IFS="|"; echo "game x1|${PWD##*/}|$*") >> "$HOME/runs"

