/* The commands of outrider-publish. Each has a file, and a place in the table in main.c. */
#pragma once

#include "term/command.h"

extern const Command command_init;
extern const Command command_release;
extern const Command command_push;
extern const Command command_notes;
extern const Command command_promote;
extern const Command command_rollout;
extern const Command command_rollback;
extern const Command command_status;
extern const Command command_verify;
extern const Command command_notice;
extern const Command command_maintenance;
extern const Command command_news_add;
extern const Command command_news_pin;
extern const Command command_news_remove;
extern const Command command_channel_set;
extern const Command command_channel_remove;
extern const Command command_private_create;
extern const Command command_private_code;
extern const Command command_private_replace;
extern const Command command_renew;
extern const Command command_prune;
extern const Command command_sync;
extern const Command command_bundle;
extern const Command command_key_list;
extern const Command command_key_add;
extern const Command command_key_revoke;
extern const Command command_key_rotate;
extern const Command command_key_threshold;
extern const Command command_key_passphrase;
extern const Command command_root;
extern const Command command_diff;
extern const Command command_patch;
extern const Command command_stats;
extern const Command command_compare;
extern const Command command_export;
extern const Command command_remove;
extern const Command command_unlock;
