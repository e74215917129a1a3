#include "platform/lock.h"
#include "sandbox.h"

static void test_stat(Sandbox *box, gconstpointer unused)
{
    FsInfo info;
    g_assert_true(fs_stat(put(box, "a/файл", "12345"), &info, NULL));
    g_assert_cmpint(info.type, ==, FS_FILE);
    g_assert_cmpuint(info.size, ==, 5);
    g_assert_cmpint(ABS(info.modified / 1000 - g_get_real_time()), <, G_TIME_SPAN_HOUR);
    g_assert_cmpint(fs_type(at(box, "a")), ==, FS_FOLDER);

    g_assert_true(fs_stat(at(box, "a/файл/under"), &info, NULL));
    g_assert_cmpint(info.type, ==, FS_ABSENT);
    g_assert_true(fs_stat(at(box, "no/such"), &info, NULL));
    g_assert_cmpint(info.type, ==, FS_ABSENT);
}

static void test_folders(Sandbox *box, gconstpointer unused)
{
    g_assert_true(fs_make_folders(at(box, "a/b/c/"), NULL));
    g_assert_true(fs_make_folders(at(box, "a/b"), NULL));
    put(box, "a/я", "");
    put(box, "a/Z", "");
    assert_lists(at(box, "a"), "Z b я");
    assert_lists(at(box, "a/b/c"), "");
    assert_fails(FAIL_MISSING, fs_list(at(box, "none"), &error));
    assert_fails(FAIL_DISK, fs_make_folders(at(box, "a/Z"), &error));
    assert_fails(FAIL_DISK, fs_make_folders(at(box, "a/Z/under"), &error));
    assert_fails(FAIL_DISK, fs_remove(at(box, "a"), &error));
    g_assert_true(fs_remove(at(box, "a/b/c"), NULL));
    g_assert_true(fs_remove(at(box, "a/b/c"), NULL));
    g_assert_true(fs_remove_tree(at(box, "a"), NULL));
    assert_lists(box->folder, "");
}

static void test_long_path(Sandbox *box, gconstpointer unused)
{
    g_autofree char *name = g_strnfill(200, 'n');
    g_autofree char *deep = g_strjoin("/", name, name, name, NULL);
    const char *path = put(box, deep, "deep");
    assert_holds(path, "deep");
    g_assert_true(fs_rename(path, at(box, "shallow"), NULL));
    assert_holds(at(box, "shallow"), "deep");
}

static void test_resolve(Sandbox *box, gconstpointer unused)
{
    put(box, "a/file", "");
    g_autofree char *top = fs_resolve(box->folder);
    g_autofree char *wanted = g_build_filename(top, "a", "new", "deeper", NULL);
    g_autofree char *found = fs_resolve(at(box, "a/../a/./new//deeper/"));
    g_assert_cmpstr(found, ==, wanted);
    g_autofree char *relative = fs_resolve("no-such-name");
    g_assert_true(g_path_is_absolute(relative));
}

static void test_rename(Sandbox *box, gconstpointer unused)
{
    const char *a = put(box, "a", "first");
    const char *b = put(box, "b", "second");
    assert_fails(FAIL_DISK, fs_rename(a, b, &error));
    assert_holds(b, "second");
    assert_fails(FAIL_MISSING, fs_rename(at(box, "none"), at(box, "c"), &error));
    g_assert_true(fs_rename_over(a, b, NULL));
    assert_holds(b, "first");

    put(box, "full/save", "mine");
    g_assert_true(fs_make_folders(at(box, "empty"), NULL));
    assert_fails(FAIL_DISK, fs_rename(at(box, "full"), at(box, "empty"), &error));
    assert_fails(FAIL_DISK, fs_rename_over(b, at(box, "empty"), &error));
    assert_lists(box->folder, "b empty full");
}

static void test_save(Sandbox *box, gconstpointer unused)
{
    const char *path = at(box, "state");
    g_assert_true(fs_save(path, "one", 3, FS_SAVE_NEW, NULL));
    assert_fails(FAIL_BUSY, fs_save(path, "two", 3, FS_SAVE_NEW, &error));
    assert_holds(path, "one");

    g_autoptr(File) reader = file_open(put(box, "read", "old"), FILE_MODE_READ, NULL);
    g_assert_nonnull(reader);
    g_assert_true(fs_rename(at(box, "read"), at(box, "moved"), NULL));
    g_assert_true(fs_save(path, "three", 5, FS_SAVE_DURABLE | FS_SAVE_PRIVATE, NULL));
    assert_holds(path, "three");
    assert_fails(FAIL_DAMAGED, fs_read_all(path, 4, &error));
    assert_fails(FAIL_MISSING, fs_save(at(box, "no/folder"), "", 0, FS_SAVE_DURABLE, &error));
    assert_lists(box->folder, "moved state");
}

static void test_file(Sandbox *box, gconstpointer unused)
{
    const char *path = put(box, "file", "0123456789");
    g_autoptr(File) file = file_open(path, FILE_MODE_UPDATE, NULL);
    g_assert_true(file_write(file, 8, "abcd", 4, NULL));
    g_assert_true(file_flush(file, NULL));
    assert_holds(path, "01234567abcd");

    char buffer[8];
    g_assert_cmpint(file_read_some(file, 9, buffer, sizeof buffer, NULL), ==, 3);
    g_assert_cmpmem(buffer, 3, "bcd", 3);
    g_assert_cmpint(file_read_some(file, 99, buffer, sizeof buffer, NULL), ==, 0);
    assert_fails(FAIL_DAMAGED, file_read(file, 9, buffer, sizeof buffer, &error));
    g_assert_true(file_set_size(file, 2, NULL));
    assert_holds(path, "01");

    g_autoptr(File) emptied = file_open(path, FILE_MODE_REPLACE, NULL);
    g_assert_nonnull(emptied);
    assert_holds(path, "");
    assert_fails(FAIL_MISSING, file_open(at(box, "none"), FILE_MODE_READ, &error));
    assert_fails(FAIL_DISK, file_open(box->folder, FILE_MODE_READ, &error));
}

static void test_past_four_gibibytes(Sandbox *box, gconstpointer unused)
{
    const guint64 far = G_GUINT64_CONSTANT(5) << 30;
    g_autoptr(File) file = file_open(at(box, "sparse"), FILE_MODE_REPLACE, NULL);
    char buffer[3];
    guint64 size = 0;
    g_assert_true(file_write(file, far, "end", 3, NULL));
    g_assert_true(file_read(file, far, buffer, 3, NULL));
    g_assert_cmpmem(buffer, 3, "end", 3);
    g_assert_true(file_size(file, &size, NULL));
    g_assert_cmpuint(size, ==, far + 3);
}

static void test_copy_and_hash(Sandbox *box, gconstpointer unused)
{
    /* Sizes on both sides of the buffer's. */
    const gsize sizes[] = {0, 1, 131071, 131072, 131073, 400000};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *text = g_strnfill(sizes[i], 'x');
        Digest wanted = digest_of(text, sizes[i]);
        Digest copied;
        Digest hashed;
        guint64 size = 0;
        g_assert_true(fs_copy(put(box, "from", text), at(box, "to"), &copied, NULL, NULL));
        g_assert_true(fs_hash(at(box, "to"), &hashed, &size, NULL, NULL));
        g_assert_true(digest_equal(&copied, &wanted) && digest_equal(&hashed, &wanted));
        g_assert_cmpuint(size, ==, sizes[i]);
    }
    g_autoptr(Progress) progress = progress_new();
    progress_cancel(progress);
    assert_fails(FAIL_CANCELLED, fs_hash(at(box, "to"), NULL, NULL, progress, &error));
}

static void test_attributes(Sandbox *box, gconstpointer unused)
{
    const char *from = put(box, "from", "");
    g_assert_true(fs_set_executable(from, TRUE, NULL));
    g_usleep(20000);
    const char *to = put(box, "to", "");
    g_assert_true(fs_copy_attributes(from, to, NULL));
    FsInfo a;
    FsInfo b;
    g_assert_true(fs_stat(from, &a, NULL) && fs_stat(to, &b, NULL));
    g_assert_cmpint(a.modified, ==, b.modified);
    g_assert_cmpint(b.executable, ==, !on_windows());
    g_assert_true(fs_set_executable(to, FALSE, NULL) && fs_stat(to, &b, NULL));
    g_assert_false(b.executable);
}

static void test_flush_and_volume(Sandbox *box, gconstpointer unused)
{
    const char *files[] = {put(box, "a/1", "1"), put(box, "a/2", "2"), at(box, "a/none")};
    g_assert_true(fs_flush_files(box->folder, files, 2, NULL, NULL));
    assert_fails(FAIL_MISSING, fs_flush_files(box->folder, files, 3, NULL, &error));
    const char *folders[] = {at(box, "a"), at(box, "gone"), files[0]};
    g_assert_true(fs_flush_folders(box->folder, folders, 3, NULL));

    guint64 space = 0;
    g_assert_true(fs_free_space(at(box, "not/made/yet"), &space, NULL));
    g_assert_cmpuint(space, >, 0);
    g_assert_true(fs_same_volume(files[0], at(box, "not/made/yet")));
}

static void test_lock(Sandbox *box, gconstpointer unused)
{
    const char *path = at(box, "lock");
    g_autoptr(Lock) lock = lock_take(path, NULL);
    g_assert_nonnull(lock);
    assert_fails(FAIL_BUSY, lock_take(path, &error));
    g_clear_pointer(&lock, lock_release);
    lock = lock_take(path, NULL);
    g_assert_nonnull(lock);
    g_assert_true(fs_remove(path, NULL));
    g_clear_pointer(&lock, lock_release);
    assert_lists(box->folder, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/fs/stat", test_stat);
    add_test("/fs/folders", test_folders);
    add_test("/fs/long-path", test_long_path);
    add_test("/fs/resolve", test_resolve);
    add_test("/fs/rename", test_rename);
    add_test("/fs/save", test_save);
    add_test("/fs/file", test_file);
    add_test("/fs/past-four-gibibytes", test_past_four_gibibytes);
    add_test("/fs/copy-and-hash", test_copy_and_hash);
    add_test("/fs/attributes", test_attributes);
    add_test("/fs/flush-and-volume", test_flush_and_volume);
    add_test("/fs/lock", test_lock);
    return g_test_run();
}
