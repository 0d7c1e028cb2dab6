//! The control flow and the data flow of a function of the result. The page lays them out.

use irlab_ir::{Block, Ir, Op, Owner, Trait, Value};
use irlab_syntax::Show;
use rustc_hash::FxHashMap;

use crate::history::History;
use crate::timeline::{Exploration, Part};

/// A larger graph is not worth the wait for its layout.
const MAX_NODES: usize = 400;
const MAX_BLOCK_LINES: usize = 12;
const MAX_LINE_LENGTH: usize = 56;

records! {
    pub struct Graph {
        /// The name of the function.
        title: String,
        /// None if there would be more than the limit, which is then given.
        nodes: Vec<Node>,
        exceeded_limit: Option<usize>,
        edges: Vec<Edge>,
    }

    pub struct Node {
        /// The lines of the output that it stands for.
        lines: Vec<usize>,
        text: Vec<String>,
    }

    pub struct Edge {
        from: usize,
        to: usize,
        label: String,
        /// It leads into a region or out of one.
        is_nesting: bool,
    }
}

impl Exploration {
    /// The graph of the function around a line of the output, or else of the first.
    pub fn graph(&mut self, line: usize, of_data: bool) -> Option<Graph> {
        let chosen = self.output_op(line);
        let first = self.parts.iter().position(|part| !part.result.0.is_empty());
        let Part { history, first_output_line, result: (text, ops), .. } =
            &mut self.parts[chosen.map(|(part, _)| part).or(first)?];
        history.with(|history| {
            history.go_to(history.end);
            let ir = &*history.builder;
            let root = history.root;
            let is_function = |op: &Op| {
                let has_body = op.regions(ir).iter().any(|region| !region.is_empty(ir));
                has_body
                    && !op.has(ir, Trait::SymbolTable)
                    && op.parent(ir).is_some_and(|parent| parent.has(ir, Trait::SymbolTable))
            };
            let around = chosen.and_then(|(_, op)| op.ancestors(ir).find(is_function));
            let function = around.or_else(|| root.pre_order(ir).find(is_function)).unwrap_or(root);
            let title = function
                .symbol_name(ir)
                .map_or(function.name(ir).into(), |name| format!("@{}", name.text(ir)));
            let starts = ops.iter().map(|(op, lines)| (*op, lines.start)).collect();
            let lines = text.lines().collect();
            let graph = Graph { title, ..Graph::default() };
            let mut drawing = Drawing { ir, history, lines, starts, first_line: *first_output_line, graph };
            if of_data {
                drawing.data_flow(function)
            } else {
                drawing.control_flow(function)
            }
            let Graph { title, nodes, .. } = &drawing.graph;
            Some(match nodes.len() {
                ..=MAX_NODES => drawing.graph,
                _ => Graph { title: title.clone(), exceeded_limit: Some(MAX_NODES), ..Graph::default() },
            })
        })
    }
}

/// The sizes and the elements of a tensor, such as `4x8xf32`. The line of an op is often cut off before them.
fn shape_of(ir: &Ir, value: Value) -> Option<String> {
    let text = value.ty(ir).show(ir).ok()?;
    let inside = text.strip_prefix("tensor<")?.strip_suffix('>')?;
    (inside.len() <= MAX_LINE_LENGTH).then(|| inside.into())
}

struct Drawing<'a, 'c> {
    ir: &'a Ir<'c>,
    history: &'a History<'c>,
    lines: Vec<&'a str>,
    /// The line of each op that is printed, from 0.
    starts: FxHashMap<Op, usize>,
    first_line: usize,
    graph: Graph,
}

impl Drawing<'_, '_> {
    fn text(&self, line: usize) -> String {
        let text =
            self.lines.get(line).map_or("", |line| line.split("  //").next().unwrap_or_default().trim());
        irlab_run::cut_short(text.into(), MAX_LINE_LENGTH)
    }

    fn node(&mut self, lines: &[usize]) -> usize {
        let mut text: Vec<String> = lines.iter().map(|&line| self.text(line)).collect();
        if text.len() > MAX_BLOCK_LINES {
            let last = text.len() - 1;
            text[MAX_BLOCK_LINES - 2] = format!("… {} more", last - (MAX_BLOCK_LINES - 2));
            text.drain(MAX_BLOCK_LINES - 1..last);
        }
        self.graph
            .nodes
            .push(Node { lines: lines.iter().map(|line| line + self.first_line).collect(), text });
        self.graph.nodes.len() - 1
    }

    /// The edges say what an op on tensors takes and gives, and with narrow nodes a whole model can be read.
    fn cut_after_name(&mut self, node: usize, op: Op) {
        let text = &mut self.graph.nodes[node].text[0];
        if let Some(start) = text.find(op.name(self.ir)) {
            let end = start + op.name(self.ir).len();
            text.truncate(end + usize::from(text[end..].starts_with('"')));
        }
    }

    fn edge(&mut self, from: Option<&usize>, to: Option<&usize>, label: &str, is_nesting: bool) {
        let edge = from.zip(to).map(|(&from, &to)| Edge { from, to, label: label.into(), is_nesting });
        self.graph.edges.extend(edge);
    }

    /// The line that declares a block: its label, or else the op that it is the entry of.
    fn header(&self, block: Block) -> Option<usize> {
        let first = block.ops(self.ir).find_map(|op| self.starts.get(&op));
        first.map(|line| line.saturating_sub(1)).or_else(|| self.starts.get(&block.parent(self.ir)?).copied())
    }

    fn control_flow(&mut self, function: Op) {
        let ir = self.ir;
        let mut nodes = FxHashMap::default();
        let regions = function.pre_order(ir).flat_map(|op| op.regions(ir));
        let blocks: Vec<Block> = regions.flat_map(|region| region.blocks(ir)).take(MAX_NODES + 1).collect();
        for &block in &blocks {
            let Some(header) = self.header(block) else { continue };
            let lines = block.ops(ir).filter_map(|op| self.starts.get(&op).copied());
            let lines: Vec<usize> = std::iter::once(header).chain(lines).collect();
            nodes.insert(block, self.node(&lines));
        }
        for block in blocks {
            let successors = block.successors(ir);
            for (index, successor) in successors.iter().enumerate() {
                let label = if successors.len() > 1 { format!("#{index}") } else { String::new() };
                self.edge(nodes.get(&block), nodes.get(successor), &label, false);
            }
            if let Some(parent) = block.parent(ir).filter(|&parent| parent != function && block.is_entry(ir))
            {
                self.edge(
                    parent.block(ir).and_then(|outer| nodes.get(&outer)),
                    nodes.get(&block),
                    parent.name(ir),
                    true,
                );
            }
        }
    }

    fn data_flow(&mut self, function: Op) {
        let ir = self.ir;
        let mut ops = FxHashMap::default();
        let mut blocks = FxHashMap::default();
        let inside: Vec<Op> = function.pre_order(ir).take(2 * MAX_NODES).collect();
        for &op in &inside {
            let Some(&line) = self.starts.get(&op) else { continue };
            let own = self.node(&[line]);
            ops.insert(op, own);
            if op.results(ir).any(|result| shape_of(ir, result).is_some()) {
                self.cut_after_name(own, op);
            }
            for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
                let label = self
                    .header(block)
                    .filter(|_| !block.is_entry(ir) && !block.argument_slice(ir).is_empty());
                blocks.insert(block, label.map_or(own, |line| self.node(&[line])));
            }
        }
        for op in inside {
            let mut sources = Vec::new();
            for &operand in op.operand_slice(ir) {
                let source = match operand.owner(ir) {
                    Owner::Op(definition) => ops.get(&definition),
                    _ => operand.block(ir).and_then(|block| blocks.get(&block)),
                };
                // An op's line says what it gives, but there may be many arguments.
                let name = operand.defining_op(ir).is_none().then(|| self.history.name_of(operand, op));
                let name = name.map(|name| format!("%{}", name.text(ir)));
                let label = Vec::from_iter(name.into_iter().chain(shape_of(ir, operand))).join(": ");
                if !sources.contains(&(source, label.clone())) {
                    self.edge(source, ops.get(&op), &label, false);
                    sources.push((source, label));
                }
            }
            for (index, successor) in op.successors(ir).iter().enumerate() {
                self.edge(
                    ops.get(&op),
                    blocks.get(successor).filter(|_| !op.forwarded_values(ir, index).is_empty()),
                    "",
                    false,
                );
            }
            let is_yield = op.has(ir, Trait::Terminator) && op.successors(ir).is_empty();
            let parent = op.parent(ir).filter(|&parent| is_yield && parent != function);
            self.edge(ops.get(&op), parent.and_then(|parent| ops.get(&parent)), "", true);
        }
    }
}
