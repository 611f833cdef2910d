/** Rules with copies before and after a split, whose pieces are delivered, dropped or fail. */
export const PIECES_RULES = `e_coutput("audit")
e_split("items")
e_if(v("items") == "skip", DROP)
e_set("n", ct_int(v("items")))
e_if(ct_int(v("n")) >= 10, e_coutput("big"))
e_set("inv", op_div_floor(100, ct_int(v("n"))))`;

export const PIECES_INPUTS = ['1,2,30', '5', '10,x,20', 'skip,40', '50,0', 'skip', '[11,12]', ''].map((items) => ({
  items,
}));
