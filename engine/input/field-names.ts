const COMMON_WORDS = new Set(
  `account action addr address agent amount app body browser category city class client code comment content count
  country customer data date desc description detail device domain duration email env event field file from group host
  hostname id ip item key kind label level location log logger message method module msg name note operation os owner
  path plan port price product protocol query reason referer referrer region request response result role server service
  severity size source sql state status subject summary tag target team tenant text thread tier time timestamp title to
  topic trace type ua uri url user username value version zone`.split(/\s+/),
);

/** Whether `name` is evidence of a field name, as opposed to a program's name or a cell's value. */
export function isTypicalFieldName(name: string): boolean {
  const lastWord = name.split(/[ _.-]|(?<=[a-z])(?=[A-Z])/).at(-1) ?? '';
  return /^(?:[A-Za-z]|[a-z]\d\d?)$|^[@_]/.test(name) || COMMON_WORDS.has(lastWord.toLowerCase().replace(/\d$/, ''));
}
