#!/bin/sh
echo 'game 2'

