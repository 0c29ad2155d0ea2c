//! Method types, proc types, blocks and parameters.

use super::{Parser, Result};
use crate::{Block, Field, Function, Overload, Param, Params, Proc, Type};

impl Parser<'_> {
    /// Reads `A | B | ...`, and says whether it ended in those dots.
    pub(crate) fn overloads(&mut self) -> Result<(Vec<Overload>, bool)> {
        let mut overloads = Vec::new();
        loop {
            if self.eat("...") {
                return Ok((overloads, true));
            }
            if !overloads.is_empty() && !self.at_method_type() {
                return Err(self.expected(
                    "another overload (a union that is returned needs parentheses, as in `-> (A | B)`)",
                ));
            }
            overloads.push(self.overload()?);
            if !self.eat("|") {
                return Ok((overloads, false));
            }
        }
    }

    pub(crate) fn at_method_type(&self) -> bool {
        ["(", "[", "{", "?", "->", "%a"].iter().any(|start| self.at(start))
    }

    pub(crate) fn overload(&mut self) -> Result<Overload> {
        let annotations = self.annotations()?;
        if !self.at_method_type() {
            return Err(self.expected("a method type, such as `(String) -> void`"));
        }
        let outer = self.variables.len();
        let type_params = self.type_params()?;
        let params = self.params()?;
        let block = self.block()?;
        let function = self.returning(params)?;
        self.variables.truncate(outer);
        Ok(Overload { annotations, type_params, function, block })
    }

    /// Reads what follows `^`.
    pub(super) fn proc_type(&mut self) -> Result<Type> {
        let params = self.params()?;
        let self_type = self.self_binding()?;
        let block = self.block()?;
        Ok(Type::Proc(Box::new(Proc { function: self.returning(params)?, self_type, block })))
    }

    /// Reads what stands between a block's braces.
    pub(crate) fn block_body(&mut self, required: bool) -> Result<Block> {
        let params = self.params()?;
        let self_type = self.self_binding()?;
        Ok(Block { function: self.returning(params)?, self_type, required })
    }

    fn block(&mut self) -> Result<Option<Block>> {
        let required = !self.eat("?");
        if required && !self.at("{") {
            return Ok(None);
        }
        self.expect("{", "to open the optional block")?;
        let block = self.block_body(required)?;
        if self.at("|") {
            return Err(self.expected("`}` (a union that is returned needs parentheses)"));
        }
        self.expect("}", "to close the block")?;
        Ok(Some(block))
    }

    fn self_binding(&mut self) -> Result<Option<Type>> {
        self.after("[", |parser| {
            parser.expect("self", "as in `[self: String]`")?;
            parser.expect(":", "after `self`")?;
            let ty = parser.ty()?;
            parser.expect("]", "after the type of `self`")?;
            Ok(ty)
        })
    }

    fn returning(&mut self, params: Option<Params>) -> Result<Function> {
        self.expect("->", "and a return type")?;
        let returns = self.operand()?;
        Ok(Function { params, returns })
    }

    fn params(&mut self) -> Result<Option<Params>> {
        let mut params = Params::default();
        if self.eat("(") {
            let start = self.mark();
            if self.eat("?") && self.eat(")") {
                return Ok(None);
            }
            self.rewind(start);
            self.nested(|parser| parser.list(")", |parser| parser.add_param(&mut params)))?;
        }
        Ok(Some(params))
    }

    fn add_param(&mut self, params: &mut Params) -> Result<()> {
        let start = self.mark();
        let required = !self.eat("?");
        if let Some(key) = self.label() {
            let (key, ty) = (key.to_owned(), self.param()?.ty);
            params.keywords.push(Field { key, ty, required });
            return Ok(());
        }
        self.rewind(start);

        let past_rest = params.rest.is_some() || !params.trailing.is_empty();
        if params.rest_keywords.is_none() && self.eat("**") {
            params.rest_keywords = Some(self.param()?);
        } else if params.rest_keywords.is_some() || !params.keywords.is_empty() {
            return Err(self.expected("a keyword parameter or `)`, as keywords come last"));
        } else if past_rest && (self.at("*") || self.at("?")) {
            return Err(self.expected("a required parameter or a keyword this late in the list"));
        } else if self.eat("*") {
            params.rest = Some(self.param()?);
        } else if self.eat("?") {
            params.optional.push(self.param()?);
        } else if past_rest || !params.optional.is_empty() {
            params.trailing.push(self.param()?);
        } else {
            params.required.push(self.param()?);
        }
        Ok(())
    }

    fn param(&mut self) -> Result<Param> {
        Ok(Param { ty: self.ty()?, name: self.variable_name().map(str::to_owned) })
    }
}
