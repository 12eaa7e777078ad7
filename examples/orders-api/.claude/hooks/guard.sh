#!/bin/sh
# Refuse shell commands that would destroy data. Exit status 2 sends the message back to the agent.
if grep -qiE 'drop (table|database)|truncate '; then
  echo "That would destroy data. Write a migration instead." >&2
  exit 2
fi
