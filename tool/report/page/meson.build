# The scripts are joined in this order.
tool_sources += custom_target(
    'page', output: 'page.c',
    input: ['style.css', 'common.js', 'system.js', 'findings.js', 'coverage.js',
            'cases.js', 'plots.js', 'main.js'],
    command: [embed, 'cts_page_files', '@OUTPUT@', '@INPUT@'])
