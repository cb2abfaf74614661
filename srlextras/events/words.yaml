# The word lists of the rules. Each is a set of lemmas, or of words where its comment says so.

# Verbs of giving and telling, whose "to" phrase or first object is a recipient.
transfers: >
  address admit advise allocate announce answer ask assign assure award bequeath bring cede charge
  communicate complain confess contribute convey dedicate deliver deny describe disclose dispatch
  distribute donate e-mail email entrust explain export fax feed forward give grant hand inform
  introduce issue lease lend loan mail mention notify offer owe pass pay pledge present promise
  propose provide recommend refund reimburse remind rent repay reply report return reveal say sell
  send serve ship show speak submit suggest supply surrender talk teach tell transfer transmit warn
  write
# Verbs that take a place as an argument.
locatives: >
  arrive base bury camp dock gather hang hide house install keep land lay leave lie live locate park
  place plant put remain reside rest settle sit situate stand station stay stop store wait
# Whose object is the subject of their complement, and whose object is not.
object control: >
  advise allow ask authorise authorize beg challenge command compel convince enable encourage forbid
  force help inspire instruct invite oblige order permit persuade press pressure prevent prompt
  remind require stop teach tell urge warn
subject control: promise vow threaten offer use take spend
# Words that open a participle which has its clause's subject, and participles that have none.
participle openers: while whilst when after before upon without despite having by
dangling: accord assume bar base compare give concern consider depend follow include judge regard speak
# Verbs that report, and the participles that go on with the reporting: "he said, citing a study".
reporting: add announce claim confirm report say state tell write
commenting: >
  accuse acknowledge add address allude announce answer argue ask blame call cite claim comment
  compare confirm criticise criticize decline deny describe dismiss echo emphasise emphasize explain
  express grin insist laugh look nod note point praise promise quote recall refer refuse reject
  repeat request respond say shake shrug smile speak stress suggest urge use vow warn wave

# Verbs that can follow what is said or thought: "It passed, she thinks."
speech: >
  acknowledge add admit agree allege announce answer argue ask assert believe claim comment complain
  conclude confirm continue cry declare estimate explain fear find guess hear indicate insist note
  observe predict promise recall remark repeat reply report respond reveal say shout show state
  stress suggest suppose tell testify think tweet urge warn whisper write

# Words in a post that belong to no clause.
interjections: lol lmao lmfao rofl smh omg ffs wtf tbh imo imho fml ugh haha hahaha btw
# Words that a title leaves in lower case.
small words: >
  a an the and or but nor as at by for from in into of off on out over to up with after amid vs v
# Words that are no acronyms when they stand in capitals.
stressed: >
  not no never none nobody nothing neither nor without cannot longer if unless do does did is are was
  were has have had will would shall should must might may can could

# Words that deny the event of a verb whose subject or object they are, or determine.
negative words: no nobody none nothing neither noone nowhere
# Modals that give the status intended. The others give possible.
intending modals: will shall must should ought need
# Words that open a condition.
conditions: if unless whether lest provided providing assuming supposing suppose
# Words that open a clause of time, which shares the uncertainty of its main clause.
times: when whenever once until till before after while as wherever
# Verbs whose past is spelt like their base form, which is then no sign of a demand.
own past: >
  beat bet bid broadcast burst cast cost cut hit hurt let put quit read set shed shut split
  spread upset
# Adverbs that give their verb a status.
possible adverbs: >
  maybe perhaps possibly probably hopefully likely potentially allegedly supposedly purportedly
denied adverbs: almost nearly

# What a governor says of its complement.
# It happens if the governor does: "managed to pass", "made it pass".
implying: >
  able begin bother cause cease come commence compel continue dare enjoy end feel finish force get
  go happen hear help keep lead leave let love like hate make manage oblige proceed prompt prove
  quit remember resume see serve spend start stop succeed take tend turn use watch seem appear find
  catch allow enable choose bless
# It does not happen if the governor does: "refused to pass", "kept it from passing".
denying: >
  avoid ban bar decline deny fail forbid forget neglect omit pretend prevent prohibit refrain refuse
  unable resist impossible defer delay escape postpone
# It happened, whatever is said of the governor: "does not regret that it passed".
presupposing: >
  acknowledge admit amazed appreciate aware discover explain forget glad grateful happy know learn
  lucky mention note notice pleased proud realise realize recall recognise recognize regret remember
  remind reveal sad sorry surprise surprised thank understand surprising fact secret coincidence
  accident matter mind pity shame
# It is wanted, even in a clause with a subject: "demands that it pass".
wishing: >
  advise aim ask beg commit consider demand desire ensure essential expect forecast hope imperative
  important intend look necessary order plan pray predict prefer promise propose recommend request
  require urge vital vow want wish
# It is only meant to happen, whatever a network guesses: "agreed to pass".
planning: >
  agree attempt call challenge decide encourage invite need offer pledge prepare press resolve seek
  strive threaten try undertake vote
# It is left open.
doubting: >
  accusation accuse allegation allege assume doubt dream fear imagine likely possibility possible risk
  rumor rumour suppose suspect suspicion unlikely wonder
# It happens if the governor is denied: "did not fail to pass", "no doubt that it passed".
sure if denied: doubt fail forget neglect question wonder
# It does not happen if the governor is denied: "not true that it passed".
truths: accurate case correct true truth
# Nouns whose clause stands or falls with them: "no evidence that it passed".
claims: >
  account argument assertion basis belief claim confirmation contention data evidence guarantee
  hint idea impression indication information narrative news nothing notion proof reason record report sign
  statement story suggestion testimony theory view word
# Claims that are nothing but what they say, and the verbs that can have one as their object.
bare claims: >
  accusation allegation assertion belief claim contention idea myth notion rumor rumour speculation
  suggestion suspicion theory
handling claims: >
  accept advance air bring challenge circulate cite create debunk defend deny develop discuss dismiss
  dispute doubt examine express face file give have hold invent investigate level like lodge make mention
  offer present print promote propose publish put raise read receive refute reject share spread start
  submit support teach test use voice withdraw
# Words that call a claim false, and words that leave it unproved. They may govern it ("a myth that",
# "rejected the claim that") or qualify it ("falsely said that", "the claim that … is baseless").
refuting: >
  bogus debunk deny denial disprove erroneous erroneously fabricate fabrication fake false falsehood
  falsely fiction hoax inaccurate inaccurately incorrect incorrectly lie misconception mistaken
  mistakenly myth nonsense pretence pretense refute untrue untruthfully wrong wrongly
unproving: >
  absence absurd allege assumption baseless baselessly chance charge conceivable conjecture contest
  contradict contrary debatable disagree disbelieve discount discredit dismiss dispute doubt doubtful dubious
  few groundless hardly hypothesis implausible improbable inconceivable insufficient lack likelihood
  little plausible probable question questionable rebut reject retract rumor rumour scant sceptical
  skeptical speculate speculation uncertain unclear unconfirmed unconvinced unfounded unknown
  unlikely unproven unsubstantiated unsupported unsure unverified withdraw without
# Verbs that a modal may only soften: "I would recommend it", "I must say", "we could hear it".
softened: >
  add admit advise appreciate argue assure confess feel guess hear imagine like love prefer recommend
  relate say see smell suggest tell think understand
# Verbs that only link a clause to what is said of it: "it seems unlikely that".
linking: be seem appear remain prove look sound become

# A word and its preposition, by what they say of the "-ing" verb after them. A verb's object, or
# its subject in the passive, is that verb's subject: "barred them from voting".
prepositions:
  # It does not happen if the governor does.
  denying:
    from: >
      abstain ban bar block debar desist deter disallow discourage disqualify dissuade enjoin exclude
      excuse exempt far forbid hinder inhibit keep preclude prevent prohibit protect refrain restrain
      restrict save spare stop suspend
    out of: argue back bully chicken coax drop frighten get opt persuade price pull scare shame talk
    of: absolve acquit brink clear exonerate incapable instead short verge
    against: advise caution counsel decide opt rule vote warn
    to: close near
  # It happens if the governor does.
  implying:
    into: >
      badger bait blackmail bribe browbeat bully cajole charm coax coerce con deceive draw dupe entice
      fool force frighten goad guilt hoodwink intimidate lull lure manipulate mislead nag nudge
      persuade press pressure pressurise pressurize prod provoke push rope rush scare seduce shame
      shock spur talk tempt threaten trap trick
  # It happened, whatever is said of the governor.
  presupposing:
    for: >
      admire admonish applaud arrest attack award ban berate blame blast book censure chastise chide
      cite commend condemn congratulate convict credit criticise criticize denounce deport detain
      discipline dismiss disqualify execute expel fault fine fire forgive hail honor honour imprison
      jail laud mock pardon penalise penalize praise punish rebuke reprimand reproach reward ridicule
      sack salute sanction scold sentence slam suspend thank
    of: convict guilty
    "on": compliment congratulate
    with: credit
  # It is left open.
  doubting:
    for: indict investigate prosecute question sue
    of: accuse suspect
    with: charge

# Nouns that keep such a preposition for themselves: "praised the plan for saving water".
things: >
  argument case cost device equipment guideline idea income mean method money plan policy procedure
  proceed process profit proposal reason revenue rule scheme strategy system technique tool way

# Units of time, and days, as words: "next week", "in three days", "on Friday".
periods: >
  minute hour day week weekend fortnight month quarter term semester season year decade spring summer
  autumn fall winter christmas easter
months: january february march april may june july august september october november december
days: monday tuesday wednesday thursday friday saturday sunday weekend morning afternoon evening night
# Verbs of a state that holds now, though it is about the future: "faces a vote next week".
states: anticipate believe face fear have know like mean need say see seem think warn
# Verbs of timetables, whose simple present foretells as a progressive does: "it starts on Monday".
timetabled: arrive begin close depart end expire finish launch leave open reopen resume retire start
