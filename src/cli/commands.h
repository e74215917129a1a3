/* The commands of outrider-cli. Each has a file, and a place in the table in main.c. */
#pragma once

#include "term/command.h"

extern const Command cli_command_status;
extern const Command cli_command_check;
extern const Command cli_command_update;
extern const Command cli_command_play;
extern const Command cli_command_verify;
extern const Command cli_command_repair;
extern const Command cli_command_rollback;
extern const Command cli_command_channel;
extern const Command cli_command_versions;
extern const Command cli_command_news;
extern const Command cli_command_components;
extern const Command cli_command_login;
extern const Command cli_command_logout;
extern const Command cli_command_settings;
extern const Command cli_command_report;
extern const Command cli_command_move;
extern const Command cli_command_uninstall;
extern const Command cli_command_self_update;
extern const Command cli_command_set_aside;
