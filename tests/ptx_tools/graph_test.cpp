#include "ptx_tools/graph/graph.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

std::string expression(const ptx::Graph& graph, std::uint32_t node) {
  std::string text = graph.nodes[node].text.back();
  if (graph.nodes[node].kind == ptx::NodeKind::load) return text;
  Strings operands;
  for (const ptx::Edge& edge : graph.edges) {
    if (edge.to == node) operands.push_back(expression(graph, edge.from));
  }
  if (graph.nodes[node].kind == ptx::NodeKind::store) return text + " = " + operands.at(0);
  Strings words = split(text, ' ');
  for (std::string& word : words) {
    if (word == "a" || word == "b") word = operands.at(word[0] - 'a');
  }
  return '(' + join(words, " ") + ')';
}

TEST(PtxGraph, ShowsTheTwoOrdersOfOperationsOfEz) {
  const Compared compared(sample_ptx("cuda_compute_70"), sample_ptx("opencl_nvidia"));
  const ptx::CodeDiff& code = compared.diff.functions.at(0).ptx;
  ptx::Graph cuda = ptx::data_flow_graph(*code.routines[0]);
  ptx::Graph opencl = ptx::data_flow_graph(*code.routines[1]);
  const std::string start = "arg0[i+19] = ((arg2[i+20] − arg2[i+19]) × 0.5 + ";
  EXPECT_EQ(expression(cuda, 0), start + "(arg0[i+19] − ((arg1[i+37] − arg1[i+19]) × 0.5)))");
  EXPECT_EQ(expression(opencl, 0), start + "((arg1[i+37] − arg1[i+19]) × -0.5 + arg0[i+19]))");
  ptx::mark_differences(cuda, opencl, code.rows);
  EXPECT_EQ(std::ranges::count_if(cuda.nodes, &ptx::Node::is_marked), 2);
  EXPECT_EQ(std::ranges::count_if(opencl.nodes, &ptx::Node::is_marked), 1);
}

TEST(PtxGraph, APointerThatChangesItsArrayNamesNone) {
  const ptx::Graph graph = ptx::data_flow_graph(routine_of(ptx_header + kernel(R"(
    ld.param.u64 %rd1, [x];  ld.param.u64 %rd2, [y];  mov.u64 %rd3, %rd1;  mov.u64 %rd4, %rd1;
    L: st.global.u32 [%rd3], 1;  st.global.u32 [%rd4+8], 2;
    mov.u64 %rd3, %rd2;  add.s64 %rd4, %rd4, 4;  @%p1 bra L;)")));
  EXPECT_EQ(graph.nodes.at(0).text.at(1), "?[i]");
  EXPECT_EQ(graph.nodes.at(1).text.at(1), "arg0[j+2]");
}

TEST(PtxGraph, ControlFlowHasScopedLabelsLoopsAndTables) {
  Strings edges;
  for (const ptx::Edge& edge :
       ptx::control_flow_graph(routine_of(sample_ptx("syntax/ptx_8"))).edges)
    edges.push_back(std::to_string(edge.from) + (edge.goes_back ? '<' : '>') +
                    std::to_string(edge.to) + edge.label);
  EXPECT_EQ(join(edges, " "), "0>1 1<1@!%p2 1>2 2<2@%p2 2>3 3>4@%p1 3>5@%p1 3>4 4>5");
}

}  // namespace
}  // namespace twinkern::test
