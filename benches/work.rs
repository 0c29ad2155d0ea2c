//! The work that every contender does, and the names of its 100 verbs.

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Greeting {
    pub text: String,
}

pub fn greet(name: &str, times: u8, loud: bool) -> Greeting {
    let text = format!("hello {name};").repeat(times.into());
    Greeting { text: if loud { text.to_uppercase() } else { text } }
}

/// Calls a macro with the type name and the function name of each verb.
macro_rules! with_verbs {
    ($callback:ident) => {
        $callback! {
            V00 v00 V01 v01 V02 v02 V03 v03 V04 v04 V05 v05 V06 v06 V07 v07 V08 v08 V09 v09
            V10 v10 V11 v11 V12 v12 V13 v13 V14 v14 V15 v15 V16 v16 V17 v17 V18 v18 V19 v19
            V20 v20 V21 v21 V22 v22 V23 v23 V24 v24 V25 v25 V26 v26 V27 v27 V28 v28 V29 v29
            V30 v30 V31 v31 V32 v32 V33 v33 V34 v34 V35 v35 V36 v36 V37 v37 V38 v38 V39 v39
            V40 v40 V41 v41 V42 v42 V43 v43 V44 v44 V45 v45 V46 v46 V47 v47 V48 v48 V49 v49
            V50 v50 V51 v51 V52 v52 V53 v53 V54 v54 V55 v55 V56 v56 V57 v57 V58 v58 V59 v59
            V60 v60 V61 v61 V62 v62 V63 v63 V64 v64 V65 v65 V66 v66 V67 v67 V68 v68 V69 v69
            V70 v70 V71 v71 V72 v72 V73 v73 V74 v74 V75 v75 V76 v76 V77 v77 V78 v78 V79 v79
            V80 v80 V81 v81 V82 v82 V83 v83 V84 v84 V85 v85 V86 v86 V87 v87 V88 v88 V89 v89
            V90 v90 V91 v91 V92 v92 V93 v93 V94 v94 V95 v95 V96 v96 V97 v97 V98 v98 V99 v99
        }
    };
}
pub(crate) use with_verbs;
