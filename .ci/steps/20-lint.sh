#!/usr/bin/env bash
exec ./dev lint
