#include "specimens.h"

#include <string.h>

#define HEADERS_SIZE 1024
#define CODE_ADDRESS 0x401000u
#define PE_BASE G_GUINT64_CONSTANT(0x140000000)
#define PE_ROW 12
#define ELF_ROW 8
#define ELF_TABLE_HEAD 12
#define FRAME_SIZE 24
#define SYMBOL_SIZE 24

typedef struct {
    guint32 offset, size, address;
} Area;

typedef struct {
    guint32 start, size; /* in the code */
    guint32 name;
} Function;

typedef struct {
    guint8 *file;
    GRand *random;
    GArray *functions; /* those that this version has */
    GArray *lasting;   /* those that every version has, as indexes into them */
    Area code, data, table;
} Program;

static void set_little(guint8 *at, guint64 value, guint size)
{
    for (guint i = 0; i < size; i++)
        at[i] = (guint8)(value >> 8 * i);
}

static const Function *function_at(const Program *program, guint index)
{
    return &g_array_index(program->functions, Function, index);
}

static const Function *any_function(const Program *program)
{
    guint choice = g_rand_int(program->random) % program->lasting->len;
    return function_at(program, g_array_index(program->lasting, guint, choice));
}

static guint32 calls_of(guint number)
{
    guint32 mixed = number * 0x9e3779b1u;
    return 3 + ((mixed ^ mixed >> 15) * 0x85ebca6bu >> 28);
}

/* Gives the size of the code. */
static guint32 lay_out(Program *program, guint count, guint version)
{
    Function next = {0, 0, 1};
    for (guint i = 0; i < count; i++) {
        for (guint added = i % 200 == 100 ? version : 0;; added--) {
            next.size = 16 * (added ? 1 : calls_of(i) + (i % 16 ? 0 : version * (i % 7)));
            if (!added)
                g_array_append_val(program->lasting, program->functions->len);
            g_array_append_val(program->functions, next);
            next = (Function){next.start + next.size, 0, next.name + 20};
            if (!added)
                break;
        }
    }
    return next.start;
}

/* A function is calls with 11 other bytes before each, and then what later versions added. */
static void set_code_and_pointers(const Program *program, guint64 base)
{
    for (guint i = 0; i < program->lasting->len; i++) {
        guint32 start = function_at(program, g_array_index(program->lasting, guint, i))->start;
        for (guint32 at = start; at < start + 16 * calls_of(i); at += 16) {
            guint8 *bytes = program->file + program->code.offset + at;
            for (guint j = 0; j < 11; j++)
                bytes[j] = (guint8)g_rand_int(program->random);
            bytes[11] = 0xe8;
            set_little(bytes + 12, any_function(program)->start - (at + 16), 4);
        }
        set_little(program->file + program->data.offset + (gsize)8 * i,
                   base + program->code.address + any_function(program)->start, 8);
    }
}

static void set_pe_headers(const Program *program)
{
    set_little(program->file, 'M' | 'Z' << 8, 2);
    set_little(program->file + 0x3c, 0x80, 4);
    guint8 *header = program->file + 0x80, *section = header + 24 + 240;
    set_little(header, 'P' | 'E' << 8, 4);
    set_little(header + 4, 0x8664, 2);
    set_little(header + 6, 2, 2);
    set_little(header + 20, 240, 2);
    set_little(header + 24, 0x20b, 2);
    set_little(header + 48, PE_BASE, 8);
    set_little(header + 160, program->table.address, 4);
    set_little(header + 164, program->table.size, 4);
    const Area areas[] = {program->code, program->data};
    for (guint i = 0; i < G_N_ELEMENTS(areas); i++, section += 40) {
        set_little(section + 8, areas[i].size, 4);
        set_little(section + 12, areas[i].address, 4);
        set_little(section + 16, areas[i].size, 4);
        set_little(section + 20, areas[i].offset, 4);
    }
}

static void set_pe_table(const Program *program)
{
    guint8 *row = program->file + program->table.offset;
    for (guint i = 0; i < program->functions->len; i++, row += PE_ROW) {
        const Function *function = function_at(program, i);
        set_little(row, program->code.address + function->start, 4);
        set_little(row + 4, program->code.address + function->start + function->size, 4);
        set_little(row + 8, program->data.address, 4);
    }
}

static void set_elf_headers(const Program *program)
{
    memcpy(program->file, "\177ELF\2\1\1", 8);
    set_little(program->file + 18, 62, 2);
    set_little(program->file + 32, 64, 8);
    set_little(program->file + 54, 56, 2);
    set_little(program->file + 56, 3, 2);
    guint8 *segment = program->file + 64;
    const Area areas[] = {program->code, program->data, program->table};
    for (guint i = 0; i < G_N_ELEMENTS(areas); i++, segment += 56) {
        set_little(segment, i < 2 ? 1 : 0x6474e550, 4);
        set_little(segment + 8, areas[i].offset, 8);
        set_little(segment + 16, areas[i].address, 8);
        set_little(segment + 32, areas[i].size, 8);
        set_little(segment + 40, areas[i].size, 8);
    }
}

/* The table is followed by the shared record of .eh_frame, and then one for each function. */
static void set_elf_frames(const Program *program)
{
    const Area *table = &program->table;
    guint32 shared = table->address + table->size;
    for (guint i = 0; i < program->functions->len; i++) {
        guint32 start = program->code.address + function_at(program, i)->start;
        guint32 address = shared + FRAME_SIZE * (i + 1);
        guint8 *row = program->file + table->offset + ELF_TABLE_HEAD + (gsize)ELF_ROW * i;
        set_little(row, start - table->address, 4);
        set_little(row + 4, address - table->address, 4);

        guint8 *frame = program->file + table->offset + (address - table->address);
        set_little(frame, FRAME_SIZE - 4, 4);
        set_little(frame + 4, address + 4 - shared, 4);
        set_little(frame + 8, start - (address + 8), 4);
        set_little(frame + 12, function_at(program, i)->size, 4);
        frame[16] = 4;
        set_little(frame + 17, program->data.address - (address + 17), 4);
    }
}

static void set_elf_symbols(const Program *program)
{
    guint8 *symbol = program->file + program->data.offset + program->data.size;
    for (guint i = 0; i < program->lasting->len; i++, symbol += SYMBOL_SIZE) {
        const Function *function = any_function(program);
        set_little(symbol, function->name, 4);
        set_little(symbol + 4, 0x10012, 4);
        set_little(symbol + 8, program->code.address + function->start, 8);
        set_little(symbol + 16, g_rand_int(program->random) % 4096, 8);
    }
}

GByteArray *add_program(GByteArray *out, ProgramFormat format, guint32 seed, guint functions,
                        guint version)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Function));
    g_autoptr(GArray) lasting = g_array_new(FALSE, FALSE, sizeof(guint));
    Program program = {.random = random, .functions = all, .lasting = lasting};
    Area *code = &program.code, *data = &program.data, *table = &program.table;
    gboolean elf = format == PROGRAM_ELF;

    *code = (Area){HEADERS_SIZE, lay_out(&program, functions, version), CODE_ADDRESS};
    *data = (Area){code->offset + code->size, 8 * functions,
                   (code->address + code->size) / 4096 * 4096 + 8192};
    *table = (Area){data->offset + data->size,
                    elf ? ELF_TABLE_HEAD + ELF_ROW * all->len : PE_ROW * all->len,
                    data->address + data->size};
    data->size += table->size + (elf ? FRAME_SIZE * (all->len + 1) + 4 : 0);
    guint first = out->len;
    add_zeros(out, data->offset + data->size + (elf ? SYMBOL_SIZE * functions : 0));
    program.file = out->data + first;

    set_code_and_pointers(&program, elf ? 0 : PE_BASE);
    (elf ? set_elf_headers : set_pe_headers)(&program);
    (elf ? set_elf_frames : set_pe_table)(&program);
    if (elf)
        set_elf_symbols(&program);
    return out;
}
