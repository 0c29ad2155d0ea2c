//! Visits every type within a piece of RBS, innermost first.

use rigor_rbs::{Block, Function, Overload, Type, TypeParam};

pub(crate) trait Types {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type));
}

impl Types for Type {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        match self {
            Type::Class(named)
            | Type::Interface(named)
            | Type::Alias(named)
            | Type::Singleton(named) => {
                named.args.each_type(visit);
            }
            Type::Union(types) | Type::Intersection(types) | Type::Tuple(types) => {
                types.each_type(visit)
            }
            Type::Optional(inner) => inner.each_type(visit),
            Type::Record(fields) => fields.iter_mut().for_each(|field| field.ty.each_type(visit)),
            Type::Proc(proc) => {
                proc.function.each_type(visit);
                proc.self_type.each_type(visit);
                proc.block.each_type(visit);
            }
            Type::Variable(_)
            | Type::Literal(_)
            | Type::SelfType
            | Type::InstanceType
            | Type::ClassType
            | Type::Bool
            | Type::Nil
            | Type::Untyped
            | Type::Void
            | Type::Top
            | Type::Bot => {}
        }
        visit(self);
    }
}

impl Types for Overload {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        self.type_params.each_type(visit);
        self.function.each_type(visit);
        self.block.each_type(visit);
    }
}

impl Types for Function {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        if let Some(params) = &mut self.params {
            let listed = [&mut params.required, &mut params.optional, &mut params.trailing];
            let rests = params.rest.iter_mut().chain(&mut params.rest_keywords);
            listed.into_iter().flatten().chain(rests).for_each(|param| param.ty.each_type(visit));
            params.keywords.iter_mut().for_each(|keyword| keyword.ty.each_type(visit));
        }
        self.returns.each_type(visit);
    }
}

impl Types for Block {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        self.function.each_type(visit);
        self.self_type.each_type(visit);
    }
}

impl Types for TypeParam {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        self.upper_bound.each_type(visit);
        self.lower_bound.each_type(visit);
        self.default.each_type(visit);
    }
}

impl<T: Types> Types for Vec<T> {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        self.iter_mut().for_each(|item| item.each_type(visit));
    }
}

impl<T: Types> Types for Option<T> {
    fn each_type(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        self.iter_mut().for_each(|item| item.each_type(visit));
    }
}
