#!/bin/sh
(IFS="|"; echo "runtime|${PWD##*/}|$*") >> "$HOME/runs"

[ ! -e ~/exit ] || read -r code < ~/exit
exit "${code:-0}"
