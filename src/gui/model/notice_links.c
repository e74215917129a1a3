#include "gui/model/notice_links.h"

#include "format/web_address.h"

char *notice_links_markup(const char *text)
{
    return web_address_markup(text);
}
