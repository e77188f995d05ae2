// The parameters that all templates of a round share. This file has no code.
//
// Every kernel and most functions take the same arguments: `variant` (the stage of the time step), `selector` (which
// work this launch is to do; see each kernel), `draw` (the sample of white noise), `rank`, `tables` (roots of unity),
// and then the round's buffers and uniform values. A mask of odd axes has bit a set if a field is a sine series along
// axis a.
//
// Builds on: spectral/own_modes.cl
// Parameters:
//   KERNEL_PARAMETERS      the declaration of those arguments for a kernel
//   PARAMETERS             the same for a function
//   PARAMETERS_WITH(only)  what both expand to; `only` qualifies the pointers that alias no other
//   ARGUMENTS              their names, to pass them on
//   ENTER_MEMBER           statements with which a kernel moves its pointers to member get_global_id(2) of a batch
//   BAND                   the `Band` of the modes that this round transforms
//   STATE                  the `Band` of the state
//   FULL                   the `Band` of all modes, in which intermediate spectra are stored
//   X_AXIS                 the x `Axis` of BAND
//   Y_AXIS                 its y axis, of one point in 1-D
//   Z_AXIS                 its z axis, of one point in 1-D and 2-D
//   LAST_AXIS              the last axis that the grid has
//   SHARE                  the points along that axis for which each rank has room
//   INVERSES               the number of fields that are transformed to the points
//   FORWARDS               the number that are transformed back to modes
//   kInverseOdd            a list of the odd axes of each of the INVERSES
//   kForwardOdd            the same for the FORWARDS
//   SWEEP_GROUP            the work-items in a group of a kernel that sweeps over an array
//   SWEEP_SPAN             the elements that such a group visits
// Optional, all or none:
//   uniform*               a uniform value, where those are so many that they come in a buffer
