#pragma once

#include <string_view>
#include <utility>

#include "scan/word_lists.h"

// Spaces part the entries, and an underscore the words of one. Nouns are singular. Only what is common across
// business databases belongs here.
namespace coa::scan {

inline constexpr std::string_view kAbbreviations = R"(
  abbr=abbreviation acct=account accnt=account acc=account actv=active addr=address adr=address adj=adjustment
  agmt=agreement agt=agent alloc=allocation amt=amount amnt=amount appl=application appt=appointment apprv=approved
  attr=attribute avail=available avg=average bal=balance bldg=building bgn=begin brnch=branch brth=birth cal=calendar
  catg=category ctgy=category ccy=currency cd=code cde=code cfg=configuration chg=change chk=check chnl=channel
  clm=claim cls=class clnt=client cmnt=comment cmt=comment cmpny=company cnt=count cntct=contact cntry=country
  ctry=country cnty=county crncy=currency crt=created crtd=created cst=cost ctr=center cty=city curr=current
  cust=customer custs=customers del=deleted dept=department depts=departments desc=description descr=description
  dsc=description dest=destination disc=discount dscnt=discount dlr=dealer dlvry=delivery dlv=delivery
  dob=date_of_birth doc=document dt=date dte=date dtl=detail dtm=date_time dttm=date_time dur=duration eff=effective
  emp=employee empl=employee emps=employees eml=email err=error evt=event fname=first_name flg=flag freq=frequency
  frst=first fst=first gndr=gender grp=group hdr=header hist=history hrs=hours idx=index img=image invc=invoice
  inv=invoice invt=inventory itm=item lang=language lat=latitude lmt=limit ln=line lname=last_name lng=longitude
  lon=longitude loc=location lst=last lvl=level matl=material max=maximum mbr=member mfg=manufacturing
  mfr=manufacturer mgr=manager min=minimum mkt=market msg=message mst=master mstr=master mth=month mthd=method
  nbr=number nm=name nme=name nr=number num=number ord=order ordr=order org=organization orig=original pct=percent
  ph=phone phn=phone pkg=package plcy=policy pmt=payment pymt=payment prc=price prd=product prod=product prem=premium
  prev=previous prj=project proj=project prnt=parent prty=priority purch=purchase pwd=password passwd=password
  qtr=quarter qty=quantity rcpt=receipt rcvd=received rec=record ref=reference rep=representative reqd=required
  rgn=region rqst=request rsn=reason rtn=return sal=salary sched=schedule seq=sequence shp=ship shpmt=shipment
  sls=sales src=source stat=status sts=status std=standard strt=start subj=subject supp=supplier suppl=supplier
  svc=service sys=system tel=telephone tgt=target tm=time tot=total ttl=total tran=transaction trans=transaction
  trn=transaction trx=transaction tx=transaction txn=transaction ts=timestamp txt=text typ=type uom=unit_of_measure
  upd=updated updt=updated usr=user val=value veh=vehicle ver=version vnd=vendor vndr=vendor vend=vendor
  whs=warehouse whse=warehouse wgt=weight wt=weight wk=week yr=year
  cus=customer dscr=description fnm=first_name lnm=last_name supv=supervisor xref=cross_reference dx=diagnosis
  pat=patient enc=encounter adm=admission dsch=discharge recv=received opp=opportunity
  pol=policy benef=beneficiary ccard=credit_card yrs=years deliv=delivery exch=exchange recd=received
  accts=accounts appts=appointments docs=documents itms=items msgs=messages ords=orders pmts=payments prods=products
  txns=transactions usrs=users vndrs=vendors
)";

inline constexpr std::string_view kFinalAbbreviations =
    "no=number ind=indicator fl=flag yn=flag mas=master mast=master dat=date";

inline constexpr std::pair<WordList, std::string_view> kWordLists[] = {
    {WordList::Identifier, "id identifier key code number uuid guid pk fk sk reference"},
    {WordList::TablePrefix, "tbl tb t dim fact fct lkp lookup lu stg"},
    {WordList::TableNoise, "tbl tb t dim fact fct lkp lookup lu master header reference list data info table stg"},
    {WordList::Hierarchy, "parent previous prior next predecessor successor root super replaced superseded original"},
    {WordList::PersonRole, R"(
      manager supervisor boss mentor report_to reports_to representative owner approver reviewer assignee creator
      assigned_to created_by updated_by modified_by approved_by deleted_by entered_by reviewed_by
    )"},
    {WordList::Superior, "manager supervisor boss mentor report_to reports_to referrer referred_by"},
    {WordList::Staff, "employee staff user worker agent person personnel"},
    {WordList::People, R"(
      employee staff user worker agent person personnel people customer client member patient student teacher doctor
      contact applicant candidate guest passenger driver subscriber donor visitor salesperson resident provider physician
      salespeople homeowner caseworker schoolteacher schoolchild
    )"},
    {WordList::Personal, R"(
      email e_mail phone telephone mobile fax ssn social_security national_id passport iban card_number credit_card
      account_number tax_id tax_number license_number licence_number first_name last_name middle_name given_name
      family_name full_name maiden_name contact_name nickname surname forename username user_name birth birthday
      birthplace childbirth
      mrn password secret token salary wage ip address street gender sex ethnicity religion diagnosis marital
      api_key access_key private_key credential passcode cvv cvc nino national_insurance cellphone
      hiv blood_type blood_group disability allergy medication medical_condition sexual_orientation
      이메일 전화 전화번호 휴대폰 주민번호 주민등록번호 주소 생년월일 성명 고객명
    )"},
    {WordList::PersonalOfPeople, R"(
      name age zip postal postcode income nationality race photo picture login latitude longitude note comment 이름
      remark memo spouse kin biography annual_pay base_pay
    )"},
    {WordList::Naming, "name title label surname forename nickname username caption 이름 명칭 성명"},
    {WordList::Prose, "description text meaning note comment remark detail summary 설명"},
    {WordList::Category, R"(
      status state type kind category class group segment tier level grade priority severity method mode channel
      currency country region city gender sex color colour reason source language stage phase 상태 유형 구분
    )"},
    {WordList::Status, "status state stage phase 상태"},
    {WordList::Additive, R"(
      amount total subtotal quantity revenue sales cost fee tax profit freight commission premium spend expense
      payment refund units hours 금액 수량 비용 매출
    )"},
    {WordList::Averaged, "price rate rating score duration salary 단가 가격"},
    {WordList::Measure, R"(
      count balance weight height width length depth size volume age percent percentage ratio discount margin budget
      limit capacity distance speed temperature latitude longitude value average minimum maximum rank position
      sequence version stock points days minutes seconds income wage bonus population area
    )"},
    {WordList::Time, R"(
      date time timestamp year month quarter week day epoch
      today daytime payday weekday weekend workday workweek 일자 날짜 일시
    )"},
    {WordList::Audit, "created updated update modified inserted loaded changed deleted birth"},
    {WordList::Earlier,
     "start started begin from open opened order ordered created issue issued hire hired birth minimum low"},
    {WordList::Later, R"(
      end ended finish finished to until thru through close closed ship shipped delivered delivery due expiry
      expiration expires updated modified return returned paid resolved completed termination maximum high
    )"},
    {WordList::Flag, "is has can flag indicator active enabled disabled deleted 여부"},
    {WordList::Deleted, "deleted delete deletion removed purged discarded trashed 삭제 삭제여부 삭제일시"},
    {WordList::Quality,
     "active enabled disabled discontinued archived cancelled canceled blocked closed void voided expired"},
    {WordList::Current, "current latest"},
    {WordList::Validity, "valid effective row record version"},
    // So that a name written as one word can be split, and a word is not split by mistake.
    {WordList::Common, R"(
      at by of in on no action activity actual agency airline airport album alert alias answer area article asset
      assignment attendance author award bank base batch bill billing bin block board body book booking box brand
      business buyer call campaign cancel cancelled car card care carrier cart case cash catalog chain charge child
      classroom club collection column condition content contract cost coupon course cover coverage create credit
      daily database day deal debit default degree deposit device discontinued district division domain entity entry
      equipment exchange facility family feature feedback field file final first floor form format forecast friend
      full fund game grid gross head home homepage hospital hotel hour house industry input insurance interest job
      journal keyword last lead league ledger link list loan local log lot machine mail main maker manual match media
      meeting middle model module money net network new notice object offer office old operation operator option
      origin outcome output overtime package page paid parent part partner party passenger pay period place plan plant
      platform player point port post primary process profile program promotion property provider publication
      publisher question quote range receipt register registration release rental report request required
      resource result review risk role room route rule sale scale school season section sector seller serial series
      session set shift shop short sign site skill sold staff stop store subscription supply support tag task team term
      territory test ticket topic track trade transfer trip unit url usage valid vendor venue visit void volume vote
      warranty website word work zone
      appraisal approval assembly attending audit benefit billed brokerage capital certificate collateral complaint
      component confirmed consumer contractor deductible delinquent department distributor dividend document election
      eligible enrollment estimate fiscal fleet freight incident inspection installment instrument insured invoice
      lease liability maintenance marketing maturity medical merchant meter mortgage notification payable payroll
      permit portfolio practice prescription principal procedure production proposal purchase receivable renewal repair
      reservation restaurant retail sample scheduled settlement shipping specialty statement storage subscriber
      supervisor survey tariff tenant terminal tracking training treatment tuition utility voucher wholesale withdrawal
    )"},
    // Ordinary words that the entries above would spell, by chance or as a compound. A new entry may call for more.
    {WordList::Common, R"(
      accord accuser albumin attraction attractive ballast ballot bankbook banknote baseboard baseline benefaction
      billboard blockage blockchain boardroom bodybuilding bodywork bookcase bookend bookmaker bookmobile bookseller
      bookshop bookstore boxcar cardboard carport cartel cartoon carver casework checkbook checkbox checklist
      checkpoint checkroom childcare clubhouse codebase codebook dateline descend discipline discord doctorate
      fieldwork flagstaff floorboard headboard headline headmaster headphone headquarter headroom headset headword
      homemaker homeroom homework houseplant housework identity keyboard keynote lineage linkage loanword logbook
      lotto mailbox mailroom mainline marketplace masterwork matchbook matchbox matchmaker middleweight moderate
      moneymaker netbook newline newsgroup notebook noticeboard parentage paycheck paymaster phage portage postage
      postbox postcard postdoc postmaster postpaid quarterfinal quartermaster racecourse racetrack recline recorder
      reportage schoolbook schoolhouse schoolroom schoolwork scoreboard scorecard settable shipboard shipbuilding
      shortage shortlist shortstop signboard signpost skid statehouse stateroom stockroom stoppage storehouse
      storeroom streetcar supercharge supermarket supermodel sysadmin teamwork telnet textbook timeline timescale
      timetable transform transparent transplant transport transposition transshipment typeset verbal vermin workbook
      workplace workshop yearbook
    )"},
};

}  // namespace coa::scan
