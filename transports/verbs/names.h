/* The transports that UCX runs on RDMA ports. */
#ifndef VERBS_NAMES_H
#define VERBS_NAMES_H

#define VERBS_TRANSPORTS VERBS_STANDARD_TRANSPORTS " srd"

/* Those whose limits ibv_query_port() gives. EFA has a query of its own. */
#define VERBS_STANDARD_TRANSPORTS \
    "rc_verbs ud_verbs rc_mlx5 ud_mlx5 dc_mlx5 gga_mlx5 rc_gda"

/* Those that post through libibverbs, and so work on any device. */
#define VERBS_GENERIC_TRANSPORTS "rc_verbs ud_verbs"

#endif
