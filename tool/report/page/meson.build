# The scripts are joined in this order.
tool_sources += custom_target(
    'page', output: 'page.c',
    input: ['style.css', 'common.js', 'view.js', 'system.js', 'qualification.js', 'matrix.js',
            'findings.js', 'coverage.js', 'cases.js', 'plots.js', 'main.js'],
    command: [embed, 'cts_page_files', '@OUTPUT@', '@INPUT@'])
