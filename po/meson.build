import('i18n').gettext('outrider', languages: ['ru'])
