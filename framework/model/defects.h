/*
 * Matches known defects against the library in use, cases and findings.
 */
#ifndef CTS_DEFECTS_H
#define CTS_DEFECTS_H

#include "model/finding.h"
#include "model/task.h"

CTS_EXPORT_BEGIN

/* Whether this build of UCX has the defect. */
bool cts_defect_is_in(const cts_defect_t *defect, const cts_library_t *library);

/* Whether the entry describes the finding, whatever the case and the library.
 */
bool cts_defect_describes(const cts_defect_t *defect,
                          const cts_finding_t *finding);

/* The defect that explains a finding of the named case, or NULL. */
const cts_defect_t *cts_defect_match(const cts_library_t *library,
                                     const char *name,
                                     const cts_finding_t *finding);

/* Tells a task which operations are broken on its transport, and, with
 * `early_timeouts`, which of the named case's waits are known to hang and so
 * may give up early. */
void cts_defects_brief(const cts_library_t *library, const char *name,
                       cts_task_t *task, bool early_timeouts);

/* Whether the entry is for the case of this name, or for any case of this
 * transport. */
bool cts_defect_covers(const cts_defect_t *defect, const char *name);
bool cts_defect_concerns(const cts_defect_t *defect, const char *tl);

CTS_EXPORT_END
#endif
