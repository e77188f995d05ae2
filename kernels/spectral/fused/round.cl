// The parameters that the templates of a fused round share, in both shapes. This file has no code.
//
// Builds on: spectral/round.cl
// Parameters:
//   RUNS_STAGES  whether one launch runs whole stages, as it can in 1-D and on small grids
//   REPEATS      whether the next inverse pass is this round's own, in the next stage
//   HANDS_OVER   whether that pass takes its modes straight from the update, and not from the state
//   MAY_LEAVE    whether the compiler gets a whole work-group right that returns before its barriers
//   TWIN         0, or the distance along y between two rows that share a transform; see spectral/gpu/twin_rows.cl
// Optional, all or none:
//   kOdd_*       a list of the odd axes of each field that one inverse pass carries
