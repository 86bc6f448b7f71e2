tool_sources += files(
    'catalog.c',
    'causes.c',
    'csv.c',
    'devices.c',
    'folder.c',
    'former.c',
    'input.c',
    'journal.c',
    'json.c',
    'result.c',
    'results.c',
    'seal.c',
    'shards.c',
    'tally.c',
)

# git writes the commit into this file when it makes a tarball.
archived_commit = fs.read('commit.txt').strip()
tool_sources += vcs_tag(
    input: 'version.c.in', output: 'version.c', fallback: 'unknown',
    command: archived_commit.startswith('$') ?
             ['git', 'describe', '--always', '--dirty', '--exclude=*'] : ['echo', archived_commit])
