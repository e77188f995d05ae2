#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "spectral/engines/round_program.hpp"
#include "spectral/plan/point_layout.hpp"

namespace nablacl::spectral {

/// Buffer sizes by name.
using BufferSizes = std::map<std::string, std::size_t>;

/// One round, ready for a device: its program, with the plan that it was made from and the commands that run it.
struct RoundPlan : RoundProgram {
  PassPlan plan;
  Commands commands;
  std::size_t traffic = 0;    ///< bytes that the fused passes move between them, through device memory
  std::size_t exchanged = 0;  ///< bytes that a rank sends to the others
};

/// A task, taken through all the steps that need no device:
///
///     task -MakeSchedule-> rounds -PlanPasses-> passes -EmitProgram-> OpenCL C, -ListCommands-> commands
struct TaskPlan {
  TaskPlan(const Setup& engine_setup, Task task);

  /// The largest size that any round asks for, for each buffer of one kind. Each piece of an array is a buffer.
  BufferSizes Sizes(BufferUse::Kind kind) const;
  /// Whether one launch can take several members of a batch.
  bool TakesMembers() const;
  /// How many of `members` go through the passes together, so that the work arrays stay small.
  std::size_t MembersAtOnce(std::size_t members) const;
  /// The sizes of the buffers for all of an ensemble, of which `at_once` members need work arrays.
  BufferSizes Sizes(BufferUse::Kind kind, std::size_t at_once) const;
  /// The bytes from one member's part of a buffer to the next. It is 0 if they share it.
  std::size_t MemberStep(const std::string& buffer) const;
  /// Whether a kernel names the state copy, other than as its input.
  bool UsesStateCopy(int index) const;

  Setup setup;
  PointLayout points;             ///< of the caller's arrays
  std::vector<TaskPlan> earlier;  ///< what runs first, for the jobs on Chebyshev columns
  int column_fields = 0;          ///< of FieldRef::kColumns, for those and the task
  Schedule schedule;
  std::vector<RoundPlan> rounds;
  std::vector<Term> scalars;
};

/// For people: a few lines for each round, on its passes, their fields and shapes, and what they hand over.
std::vector<std::string> DescribePasses(const TaskPlan& task);

/// The name of the buffer that holds one piece of an array.
std::string NameOfPiece(const BufferUse& use, std::size_t piece);

}  // namespace nablacl::spectral
