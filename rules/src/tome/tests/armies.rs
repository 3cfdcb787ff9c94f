use super::*;

#[test]
fn the_ready_made_armies_are_legal_and_use_their_budgets() {
    let armies = Army::ready_made("tome");
    assert_eq!(armies.len(), 6);
    for army in armies {
        let appraisal = Referee::new(&army.settings()).unwrap().appraise(&army).unwrap();
        assert_eq!(appraisal.objections, [], "{}", army.name);
        assert!(appraisal.cost >= 0.85 * army.limit.unwrap(), "{}", army.name);
    }
}
