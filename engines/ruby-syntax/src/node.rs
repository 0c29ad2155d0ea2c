//! Prism's kinds of node.

use ruby_prism::Node;

macro_rules! nodes {
    (
        counted { $($counted:ident $as_counted:ident,)* }
        structural { $($structural:ident $as_structural:ident,)* }
    ) => {
        /// The kind of prism node that an expression stands for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[repr(u8)]
        #[expect(missing_docs, reason = "prism's names")]
        pub enum NodeKind {
            $($counted,)*
        }

        impl NodeKind {
            /// Prism's name, such as `LocalVariableReadNode`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$counted => stringify!($counted),)*
                }
            }

            /// `None` for the nodes that only give structure to others.
            pub(crate) fn of(node: &Node<'_>) -> Option<Self> {
                match node {
                    $(Node::$counted { .. } => Some(Self::$counted),)*
                    $(Node::$structural { .. })|* => None,
                }
            }
        }

        /// A node with its accessors, which prism's own enum does not carry.
        #[expect(dead_code, reason = "some nodes have nothing to read")]
        #[expect(clippy::enum_variant_names, reason = "prism's names")]
        pub(crate) enum Typed<'pr> {
            $($counted(ruby_prism::$counted<'pr>),)*
            $($structural(ruby_prism::$structural<'pr>),)*
        }

        impl<'pr> Typed<'pr> {
            #[inline]
            pub(crate) fn of(node: &Node<'pr>) -> Self {
                let typed = match node {
                    $(Node::$counted { .. } => node.$as_counted().map(Self::$counted),)*
                    $(Node::$structural { .. } => node.$as_structural().map(Self::$structural),)*
                };
                typed.expect("a node converts to its own kind")
            }
        }
    };
}

nodes! {
    counted {
        AliasGlobalVariableNode as_alias_global_variable_node,
        AliasMethodNode as_alias_method_node,
        AlternationPatternNode as_alternation_pattern_node,
        AndNode as_and_node,
        ArrayNode as_array_node,
        ArrayPatternNode as_array_pattern_node,
        BackReferenceReadNode as_back_reference_read_node,
        BeginNode as_begin_node,
        BlockArgumentNode as_block_argument_node,
        BlockNode as_block_node,
        BreakNode as_break_node,
        CallAndWriteNode as_call_and_write_node,
        CallNode as_call_node,
        CallOperatorWriteNode as_call_operator_write_node,
        CallOrWriteNode as_call_or_write_node,
        CallTargetNode as_call_target_node,
        CapturePatternNode as_capture_pattern_node,
        CaseMatchNode as_case_match_node,
        CaseNode as_case_node,
        ClassNode as_class_node,
        ClassVariableAndWriteNode as_class_variable_and_write_node,
        ClassVariableOperatorWriteNode as_class_variable_operator_write_node,
        ClassVariableOrWriteNode as_class_variable_or_write_node,
        ClassVariableReadNode as_class_variable_read_node,
        ClassVariableTargetNode as_class_variable_target_node,
        ClassVariableWriteNode as_class_variable_write_node,
        ConstantAndWriteNode as_constant_and_write_node,
        ConstantOperatorWriteNode as_constant_operator_write_node,
        ConstantOrWriteNode as_constant_or_write_node,
        ConstantPathAndWriteNode as_constant_path_and_write_node,
        ConstantPathNode as_constant_path_node,
        ConstantPathOperatorWriteNode as_constant_path_operator_write_node,
        ConstantPathOrWriteNode as_constant_path_or_write_node,
        ConstantPathTargetNode as_constant_path_target_node,
        ConstantPathWriteNode as_constant_path_write_node,
        ConstantReadNode as_constant_read_node,
        ConstantTargetNode as_constant_target_node,
        ConstantWriteNode as_constant_write_node,
        DefNode as_def_node,
        DefinedNode as_defined_node,
        EmbeddedStatementsNode as_embedded_statements_node,
        EmbeddedVariableNode as_embedded_variable_node,
        ErrorRecoveryNode as_error_recovery_node,
        FalseNode as_false_node,
        FindPatternNode as_find_pattern_node,
        FlipFlopNode as_flip_flop_node,
        FloatNode as_float_node,
        ForNode as_for_node,
        ForwardingArgumentsNode as_forwarding_arguments_node,
        ForwardingSuperNode as_forwarding_super_node,
        GlobalVariableAndWriteNode as_global_variable_and_write_node,
        GlobalVariableOperatorWriteNode as_global_variable_operator_write_node,
        GlobalVariableOrWriteNode as_global_variable_or_write_node,
        GlobalVariableReadNode as_global_variable_read_node,
        GlobalVariableTargetNode as_global_variable_target_node,
        GlobalVariableWriteNode as_global_variable_write_node,
        HashNode as_hash_node,
        HashPatternNode as_hash_pattern_node,
        IfNode as_if_node,
        ImaginaryNode as_imaginary_node,
        ImplicitNode as_implicit_node,
        ImplicitRestNode as_implicit_rest_node,
        IndexAndWriteNode as_index_and_write_node,
        IndexOperatorWriteNode as_index_operator_write_node,
        IndexOrWriteNode as_index_or_write_node,
        IndexTargetNode as_index_target_node,
        InstanceVariableAndWriteNode as_instance_variable_and_write_node,
        InstanceVariableOperatorWriteNode as_instance_variable_operator_write_node,
        InstanceVariableOrWriteNode as_instance_variable_or_write_node,
        InstanceVariableReadNode as_instance_variable_read_node,
        InstanceVariableTargetNode as_instance_variable_target_node,
        InstanceVariableWriteNode as_instance_variable_write_node,
        IntegerNode as_integer_node,
        InterpolatedMatchLastLineNode as_interpolated_match_last_line_node,
        InterpolatedRegularExpressionNode as_interpolated_regular_expression_node,
        InterpolatedStringNode as_interpolated_string_node,
        InterpolatedSymbolNode as_interpolated_symbol_node,
        InterpolatedXStringNode as_interpolated_x_string_node,
        ItLocalVariableReadNode as_it_local_variable_read_node,
        KeywordHashNode as_keyword_hash_node,
        LambdaNode as_lambda_node,
        LocalVariableAndWriteNode as_local_variable_and_write_node,
        LocalVariableOperatorWriteNode as_local_variable_operator_write_node,
        LocalVariableOrWriteNode as_local_variable_or_write_node,
        LocalVariableReadNode as_local_variable_read_node,
        LocalVariableTargetNode as_local_variable_target_node,
        LocalVariableWriteNode as_local_variable_write_node,
        MatchLastLineNode as_match_last_line_node,
        MatchPredicateNode as_match_predicate_node,
        MatchRequiredNode as_match_required_node,
        MatchWriteNode as_match_write_node,
        ModuleNode as_module_node,
        MultiTargetNode as_multi_target_node,
        MultiWriteNode as_multi_write_node,
        NextNode as_next_node,
        NilNode as_nil_node,
        NumberedReferenceReadNode as_numbered_reference_read_node,
        OrNode as_or_node,
        ParenthesesNode as_parentheses_node,
        PinnedExpressionNode as_pinned_expression_node,
        PinnedVariableNode as_pinned_variable_node,
        PostExecutionNode as_post_execution_node,
        PreExecutionNode as_pre_execution_node,
        RangeNode as_range_node,
        RationalNode as_rational_node,
        RedoNode as_redo_node,
        RegularExpressionNode as_regular_expression_node,
        RescueModifierNode as_rescue_modifier_node,
        RetryNode as_retry_node,
        ReturnNode as_return_node,
        SelfNode as_self_node,
        ShareableConstantNode as_shareable_constant_node,
        SingletonClassNode as_singleton_class_node,
        SourceEncodingNode as_source_encoding_node,
        SourceFileNode as_source_file_node,
        SourceLineNode as_source_line_node,
        SplatNode as_splat_node,
        StringNode as_string_node,
        SuperNode as_super_node,
        SymbolNode as_symbol_node,
        TrueNode as_true_node,
        UndefNode as_undef_node,
        UnlessNode as_unless_node,
        UntilNode as_until_node,
        WhileNode as_while_node,
        XStringNode as_x_string_node,
        YieldNode as_yield_node,
    }
    structural {
        ArgumentsNode as_arguments_node,
        AssocNode as_assoc_node,
        AssocSplatNode as_assoc_splat_node,
        BlockLocalVariableNode as_block_local_variable_node,
        BlockParameterNode as_block_parameter_node,
        BlockParametersNode as_block_parameters_node,
        ElseNode as_else_node,
        EnsureNode as_ensure_node,
        ForwardingParameterNode as_forwarding_parameter_node,
        InNode as_in_node,
        ItParametersNode as_it_parameters_node,
        KeywordRestParameterNode as_keyword_rest_parameter_node,
        NoBlockParameterNode as_no_block_parameter_node,
        NoKeywordsParameterNode as_no_keywords_parameter_node,
        NumberedParametersNode as_numbered_parameters_node,
        OptionalKeywordParameterNode as_optional_keyword_parameter_node,
        OptionalParameterNode as_optional_parameter_node,
        ParametersNode as_parameters_node,
        ProgramNode as_program_node,
        RequiredKeywordParameterNode as_required_keyword_parameter_node,
        RequiredParameterNode as_required_parameter_node,
        RescueNode as_rescue_node,
        RestParameterNode as_rest_parameter_node,
        StatementsNode as_statements_node,
        WhenNode as_when_node,
    }
}
